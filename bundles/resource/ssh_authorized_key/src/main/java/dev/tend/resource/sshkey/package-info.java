/** The {@code ssh_authorized_key} kind. */
@NullMarked
package dev.tend.resource.sshkey;

import org.jspecify.annotations.NullMarked;
