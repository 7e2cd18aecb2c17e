# ordinary PyTorch programs and lines in each language, against the Python originals
checks += {'run': 'basics_match_python', 'targets': languages}
checks += {'run': 'lines_match_python', 'targets': languages}
