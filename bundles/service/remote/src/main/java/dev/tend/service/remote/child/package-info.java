/** The end that runs on a remote host. */
@NullMarked
package dev.tend.service.remote.child;

import org.jspecify.annotations.NullMarked;
