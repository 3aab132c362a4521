/** The package tool for apt and dpkg. Depends on {@code tool}, the API and the kit. */
@NullMarked
package dev.tend.resource.pkg.apt;

import org.jspecify.annotations.NullMarked;
