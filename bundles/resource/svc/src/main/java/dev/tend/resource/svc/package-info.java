/** The {@code svc} kind. */
@Capability(namespace = "tend.feature", name = "systemd")
@NullMarked
package dev.tend.resource.svc;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
