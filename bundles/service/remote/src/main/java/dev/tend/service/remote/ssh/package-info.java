/** Reaches a host through OpenSSH, and gets a Tend running there. */
@NullMarked
package dev.tend.service.remote.ssh;

import org.jspecify.annotations.NullMarked;
