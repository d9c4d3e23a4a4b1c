#!/bin/sh
while read -r line; do case $line in
    *hello*) echo '{"protocol": 1}' ;;
    *turn*) id=${line#*\"id\":}; id=${id%%,*}; echo "{\"id\": $id, \"moves\": \"WRRRR\", \"commit\": true}" ;;
esac; done
