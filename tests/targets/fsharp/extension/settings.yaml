namespace: Acme.Tensors
package: Acme.Tensors
