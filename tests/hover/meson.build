# the sentences, names and links that hovers show, against Python
checks += {'run': 'summaries_match_python'}
checks += {'run': 'every_language_shows_a_sentence_and_a_link'}
checks += {'run': 'options_have_sentences'}
