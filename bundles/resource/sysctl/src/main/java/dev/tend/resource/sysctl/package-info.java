/** The {@code sysctl} kind. Depends on the API and the kit. */
@Capability(namespace = "tend.feature", name = "system")
@NullMarked
package dev.tend.resource.sysctl;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
