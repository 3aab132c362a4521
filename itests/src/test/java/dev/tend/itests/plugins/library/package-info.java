/** A package that one plugin exports and another uses. */
package dev.tend.itests.plugins.library;
