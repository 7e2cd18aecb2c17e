go version: install Go 1.25 or later
