/**
 * The {@code virt} kind. Depends on the API and the kit, and on libvirt's C library once it is
 * used.
 */
@Capability(namespace = "tend.feature", name = "virt")
@NullMarked
package dev.tend.resource.virt;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
