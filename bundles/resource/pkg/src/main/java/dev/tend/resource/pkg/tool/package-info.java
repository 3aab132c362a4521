/**
 * What a package tool offers to the kind ({@code PackageTool}), and its implementations for apt and
 * dnf. Depends on the API and the kit.
 */
@NullMarked
package dev.tend.resource.pkg.tool;

import org.jspecify.annotations.NullMarked;
