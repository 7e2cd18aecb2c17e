# each language's documentation tool builds its package with no warning
checks += {'run': 'docs_build', 'targets': languages, 'long': true}
