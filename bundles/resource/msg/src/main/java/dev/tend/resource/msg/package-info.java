/** The {@code msg} kind. It depends on the API and the kit. */
@Capability(namespace = "tend.feature", name = "core")
@NullMarked
package dev.tend.resource.msg;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
