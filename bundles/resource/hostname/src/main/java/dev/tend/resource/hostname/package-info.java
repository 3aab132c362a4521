/** The {@code hostname} kind. */
@Capability(namespace = "tend.feature", name = "systemd")
@NullMarked
package dev.tend.resource.hostname;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
