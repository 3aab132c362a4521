/** The {@code cron} kind. */
@Capability(namespace = "tend.feature", name = "systemd")
@NullMarked
package dev.tend.resource.cron;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
