package io.bloomline.cli;

import io.bloomline.MembershipFilter;
import io.bloomline.MembershipQuery;
import io.bloomline.offheap.BloomFilter;
import io.bloomline.offheap.Filters;
import io.bloomline.offheap.file.FilterFile;
import io.bloomline.offheap.file.FilterKind;
import io.bloomline.offheap.file.Header;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Opening and saving the filters that arguments name. */
final class FilterFiles {
    private FilterFiles() {}

    static Header headerOf(Path file) throws IOException {
        requireRegularOrAbsent(file);
        return FilterFile.headerOf(file);
    }

    /** A plain filter is mapped, so it takes no memory of its own, and shows other processes' adds at once. */
    static MembershipQuery open(Path file, Header header) throws IOException {
        return header.kind() == FilterKind.PLAIN ? BloomFilter.openReadOnly(file) : Filters.load(file);
    }

    /** Finds out before the work, rather than after it, that its result would have nowhere to go. */
    static void requireSavable(Path file) throws IOException {
        requireRegularOrAbsent(file);
        Path directory = file.toAbsolutePath().getParent();
        if (directory == null || !Files.isDirectory(directory)) {
            throw new FileSystemException(file.toString(), null, "its directory does not exist");
        }
    }

    static boolean isAmong(Path file, List<Path> others) throws IOException {
        for (Path other : others) {
            if (Files.exists(file) && Files.exists(other) && Files.isSameFile(file, other)) {
                return true;
            }
        }
        return false;
    }

    static void save(MembershipFilter filter, Path file, Console console) throws IOException {
        console.showProgress(() -> "saving");
        try {
            filter.save(file);
        } catch (FileSystemException e) {
            throw e;
        } catch (IOException e) {
            throw new IOException("cannot save " + file + ": " + e.getMessage(), e);
        }
    }

    private static void requireRegularOrAbsent(Path file) throws IOException {
        if (file.toString().equals("-") || Files.exists(file) && !Files.isRegularFile(file)) {
            throw new FileSystemException(file.toString(), null, "a filter must be a regular file");
        }
    }
}
