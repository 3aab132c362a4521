/** The client of etcd, and the World on an etcd that someone else runs. */
package dev.tend.itests.etcd;
