# the libtorch that LIBTORCH names, of any release and with no Python: the shim, and every operator from C
checks += {'run': 'given_shim_builds', 'order': 'shared'}
checks += {'run': 'given_conforms', 'order': 'middling'}
