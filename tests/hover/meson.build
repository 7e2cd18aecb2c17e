# the sentences, names and links that hovers show, against Python
checks += {'run': 'summaries_match_python'}
