// Package images lists the images that run when a resource names none.
package images
