# bill adds up an order at Mei's stall. It takes pairs: a count, then a price.
bill() {
	total=0
	while [ $# -gt 0 ]; do
		count=$1 price=$2
		total=$((count * price))
		shift 2
	done
	echo "$total"
}
