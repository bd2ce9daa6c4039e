"""reva"""
