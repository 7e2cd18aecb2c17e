-- Go's driver for the plans of tests/plans/.
return {
  interface = 1,
  features = "all",
  settings = { module = { default = "atenbind/torch" }, package = { default = "torch" } },
  name = function(fn) return fn.name end,
  signature = function(fn) return fn.schema end,
  generate = function()
    copy("runtime", "")
    emit("adapters.go", render("adapters.go", {
      go = require("../go/spelling"), types = require("types"),
    }))
  end,
}
