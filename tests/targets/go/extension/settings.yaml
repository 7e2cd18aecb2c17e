module: example.org/acme/tensors
package: tensors
