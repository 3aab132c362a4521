/** The {@code cron} kind. It depends on the API, the kit and the systemd client. */
@Capability(namespace = "tend.feature", name = "systemd")
@NullMarked
package dev.tend.resource.cron;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
