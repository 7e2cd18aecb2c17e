swift --version: install Swift 6; only the Swift target needs it
