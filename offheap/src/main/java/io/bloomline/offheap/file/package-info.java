/** The file format, and the locks that let processes share a file. Not API: it changes without notice. */
package io.bloomline.offheap.file;
