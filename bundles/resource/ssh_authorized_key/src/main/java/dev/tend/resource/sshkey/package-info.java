/** The {@code ssh_authorized_key} kind. Depends on the API and the shared parts. */
@NullMarked
package dev.tend.resource.sshkey;

import org.jspecify.annotations.NullMarked;
