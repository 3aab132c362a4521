/** The {@code pkg} kind. Depends on the API alone, and runs the system's package tools. */
@Capability(namespace = "tend.feature", name = "system")
@NullMarked
package dev.tend.resource.pkg;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
