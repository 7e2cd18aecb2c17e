-- The Go target's spelling.lua requires this, and names are looked up beside the target that runs.
return require("../go/types")
