# ordinary PyTorch programs and lines in each language, against the Python originals
checks += {'run': 'basics_match_python', 'targets': languages}
checks += {'run': 'lines_match_python', 'targets': languages}
checks += {'run': 'the_page_shows_the_lines'}
