# SOAK_SECONDS (600) of training and serving in each language, after which it must hold no more
checks += {'run': 'stays_level', 'targets': languages}
