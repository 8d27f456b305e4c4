. ./bill.sh

status=0
check() {
	if [ "$2" = "$3" ]; then
		echo "ok    $1"
	else
		echo "FAIL  $1: the bill is $2, and should be $3"
		status=1
	fi
}

check "one bowl" "$(bill 1 12)" 12
check "two bowls and a tea" "$(bill 2 12 1 3)" 27
exit $status
