/** The {@code augeas} kind. Depends on the API, the kit and, at its first use, libaugeas. */
@Capability(namespace = "tend.feature", name = "system")
@NullMarked
package dev.tend.resource.augeas;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
