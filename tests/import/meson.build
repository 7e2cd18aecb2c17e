# reading a real libtorch: the snapshot, each source alone, and the order of entries
checks += {'run': 'snapshot_is_reproduced'}
checks += {'run': 'each_source_is_enough'}
checks += {'run': 'order_does_not_matter'}
checks += {'run': 'mixed_sources_are_refused'}
checks += {'run': 'the_upgrade_guide_works'}
checks += {'run': 'the_environment_is_searched'}
