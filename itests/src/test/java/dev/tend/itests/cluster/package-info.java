/** Clusters of the built distribution, with real etcd servers. */
@NullMarked
package dev.tend.itests.cluster;

import org.jspecify.annotations.NullMarked;
