/** The package tool for dnf and rpm. Depends on {@code tool}, the API and the kit. */
@NullMarked
package dev.tend.resource.pkg.dnf;

import org.jspecify.annotations.NullMarked;
