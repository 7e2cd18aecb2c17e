# a test stands behind every block of code in the manual
checks += {'run': 'every_block_has_a_test'}
checks += {'run': 'untested_blocks_are_found'}
checks += {'run': 'the_guide_covers_the_abi'}
checks += {'run': 'shared_fragments_run', 'targets': ['go']}
