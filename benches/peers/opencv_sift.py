"""Prints the mean CPU milliseconds that OpenCV's SIFT takes for each of the given pictures, on one thread."""

import sys
import time

import cv2

cv2.setNumThreads(1)
pictures = [cv2.imread(path, cv2.IMREAD_GRAYSCALE) for path in sys.argv[2:]]
sift = cv2.SIFT_create(nfeatures=int(sys.argv[1]))
sift.detectAndCompute(pictures[0], None)
start = time.process_time()
for picture in pictures:
    sift.detectAndCompute(picture, None)
print(1000 * (time.process_time() - start) / len(pictures))
