/** Holds the compiled classes of all modules to the rules of who may touch what. */
package dev.tend.itests.architecture;
