/** The {@code nspawn} kind. */
@Capability(namespace = "tend.feature", name = "systemd")
@NullMarked
package dev.tend.resource.nspawn;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
