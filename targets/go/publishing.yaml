# The settings that `atenbind doctor` asks for before the package is published.
module: {like: "*.*/*", advice: "the path of its repository, such as example.org/torch, which 'go get' needs"}
