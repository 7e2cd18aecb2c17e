# The settings that `atenbind doctor` asks for before the package is published.
package: {advice: a name that is yours on NuGet}
