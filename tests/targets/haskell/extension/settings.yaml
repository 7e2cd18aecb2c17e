module: Acme.Tensors
package: acme-tensors
