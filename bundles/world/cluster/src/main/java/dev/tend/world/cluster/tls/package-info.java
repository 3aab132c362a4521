/** Makes a CA and the credentials of hosts. Bouncy Castle is private to this package. */
@NullMarked
package dev.tend.world.cluster.tls;

import org.jspecify.annotations.NullMarked;
