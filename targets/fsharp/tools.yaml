dotnet --version: install the .NET 10 SDK
