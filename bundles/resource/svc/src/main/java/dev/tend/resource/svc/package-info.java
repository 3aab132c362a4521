/** The {@code svc} kind. It depends on the API, the kit and the systemd client. */
@Capability(namespace = "tend.feature", name = "systemd")
@NullMarked
package dev.tend.resource.svc;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
