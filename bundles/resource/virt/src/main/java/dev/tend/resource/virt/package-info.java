/** The {@code virt} kind. Depends on the API, and on libvirt's C library once it is used. */
@NullMarked
package dev.tend.resource.virt;

import org.jspecify.annotations.NullMarked;
