/**
 * Reaches a host through OpenSSH, and gets a Tend running there. It depends on {@code protocol}.
 */
@NullMarked
package dev.tend.service.remote.ssh;

import org.jspecify.annotations.NullMarked;
