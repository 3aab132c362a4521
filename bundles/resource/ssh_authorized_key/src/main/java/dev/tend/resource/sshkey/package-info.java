/** The {@code ssh_authorized_key} kind. Depends on the API and the kit. */
@Capability(namespace = "tend.feature", name = "system")
@NullMarked
package dev.tend.resource.sshkey;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
