/** The {@code group} kind. It depends on the API and the kit. */
@Capability(namespace = "tend.feature", name = "system")
@NullMarked
package dev.tend.resource.group;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
